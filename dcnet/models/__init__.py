"""The networks of Liu, Qiu and Huang (2017): cells, encoders, the classifier and the matcher."""
