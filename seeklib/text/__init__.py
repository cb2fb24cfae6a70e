"""Tokens, word lists, search and topics."""
