"""`compare`: are two files the same robot?"""
