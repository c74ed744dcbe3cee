from .comparison import save as save
