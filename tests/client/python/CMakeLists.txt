whatsit_pytest(python_client .)
