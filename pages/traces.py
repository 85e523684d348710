import streamlit as st

st.title("traces")
