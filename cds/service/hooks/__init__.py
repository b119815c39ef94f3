"""The CDS Hooks API: discovery, calls and feedback."""
