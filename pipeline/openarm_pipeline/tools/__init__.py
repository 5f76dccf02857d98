"""Commands that explain a robot and its changes to people. Nothing in the build imports them."""
