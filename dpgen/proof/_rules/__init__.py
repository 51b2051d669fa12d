"""The functions that make theorems. Each proposes a statement, and the kernel decides."""
