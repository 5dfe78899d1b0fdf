"""Labels, codebooks and answers, as people and programs write them down."""
