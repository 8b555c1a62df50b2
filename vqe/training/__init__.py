"""Commands that rebuild the files in vqe/data. Using MemexQA needs none of them."""
