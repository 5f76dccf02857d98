"""The commands that explain a robot, write a description or edit a kept model. The build imports none of them."""
