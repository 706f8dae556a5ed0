"""Huawei DataArts Studio, formerly DGC."""
