"""Files of running text: PDF, Word, mail and exports of news databases."""
