from .comparison import save as save
from .paper import results_table as results_table
