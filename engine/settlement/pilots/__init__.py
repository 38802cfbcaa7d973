"""Pilots: joining and leaving the roster, their bargains and their gear."""
