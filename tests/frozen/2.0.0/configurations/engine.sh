read hello
echo '{"name": "solitaire", "seats": 1, "agents": ["only"], "metrics": ["gold"]}'
while read match; do
  echo '{"type": "result", "seats": [{"score": 0.25, "metrics": {"gold": 1.5}}]}'
done
