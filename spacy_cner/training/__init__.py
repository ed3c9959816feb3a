"""What training needs beside the network: data, starting resources and scores."""
