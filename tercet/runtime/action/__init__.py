"""One action: find its target, send it, wait for the verdict, and run the probes that blame asks for."""
