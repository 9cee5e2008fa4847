"""What a plan is: its file, its forms, and its steps once they are checked and compiled."""
