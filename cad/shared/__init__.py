"""What both OpenArms are drawn from: primitives, the STEP export, and links 0 to 6 and the pedestal, which they share.

Lengths are in mm and angles in degrees.
"""
