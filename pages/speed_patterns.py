import streamlit as st

st.title("speed_patterns")
