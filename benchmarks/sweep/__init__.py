"""Times every command, autocomplete, click and CLI command at three sizes: python -m benchmarks.sweep"""
