"""Operations: a request becomes typed steps, a person approves their digest, and a worker carries them out."""
