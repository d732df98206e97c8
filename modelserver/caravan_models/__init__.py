"""Serves one Hugging Face model on the routes of vLLM."""
