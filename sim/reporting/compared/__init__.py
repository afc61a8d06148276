"""The words, figures and tables for several conditions side by side."""
