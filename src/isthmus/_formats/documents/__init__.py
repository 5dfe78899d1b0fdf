"""Files of running text: PDF, Word, mail, subtitles and chats."""
