from .pictures import save_picture as save_picture
