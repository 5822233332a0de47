"""Everything that ranks people. Nothing here draws a page."""

import os

# Arrow's own allocator keeps freed memory from NumPy, which adds a third to the peak on large pools.
os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")
