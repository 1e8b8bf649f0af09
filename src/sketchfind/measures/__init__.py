"""Raw scores of a prepared query over rows of feature columns. Nothing here touches a file."""
