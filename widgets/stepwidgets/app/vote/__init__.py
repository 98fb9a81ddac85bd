"""The class vote: the lecturer's page posts a question, and phones answer it without a kernel."""
