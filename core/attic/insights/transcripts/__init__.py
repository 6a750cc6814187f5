"""Counts from the transcripts that coding agents keep on this machine."""
