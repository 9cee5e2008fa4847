"""Real programs that are made to lie about what they saved, judged by pixels alone and with a witness.

The truth is the lie that was switched on for each save. It is never read from the store.
"""
