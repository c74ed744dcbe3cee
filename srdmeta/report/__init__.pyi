from .folder import save as save
