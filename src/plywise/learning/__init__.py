"""Training, in PyTorch. Import a module from here only when a command needs it."""
