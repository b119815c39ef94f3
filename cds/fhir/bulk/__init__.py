"""Bulk Data export, with SMART Backend Services."""
