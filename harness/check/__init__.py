"""`cipherbench check`: known answers and edge cases."""
