"""Side-by-side timings; docs/performance.md says how to run them."""
