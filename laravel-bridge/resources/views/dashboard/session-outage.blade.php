<!DOCTYPE html>
<html lang="en">
<head>
    <meta charset="utf-8">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Unknown · Queen Monitor</title>
    <style>{!! $style !!}</style>
</head>
<body>
<main>
    <h1>The state of the queues is unknown</h1>
    <p id="queen-monitor-cause">{{ $cause }}</p>
    <p>{{ $cure }}</p>
</main>
</body>
</html>
