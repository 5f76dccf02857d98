"""`lint`: is this one file a physically sound robot?"""
