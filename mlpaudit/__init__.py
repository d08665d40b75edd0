"""Can I believe this classifier's score?"""
