"""Speed and accuracy beside other tools and files. Run each as `python -m benchmarks.NAME`."""
