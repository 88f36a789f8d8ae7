<?php

declare(strict_types=1);

use Illuminate\Bus\Dispatcher as Bus;
use Illuminate\Events\Dispatcher;
use Illuminate\Queue\Events;
use QueenMonitor\Recording\AttemptListener;
use QueenMonitor\Recording\WorkerListener;

const FRAMES = 60;

$command = new class {
    public string $message = '';

    public int $calls = 0;

    public function handle(int $depth = 0): void
    {
        $depth < $this->calls ? $this->handle($depth + 1) : throw new RuntimeException($this->message);
    }
};
dispatch(new App\Jobs\Invoice(''));
$job = Queue::pop();
$job->release(3600);

$ways = ['none' => [new Dispatcher(app()), new Bus(app())], 'ours' => [new Dispatcher(app()), app(Bus::class)]];
$ways['report'] = $ways['none'];
app(WorkerListener::class)->listenTo($ways['ours'][0]);
app(AttemptListener::class)->listenTo($ways['ours'][0]);

$play = static function (string $way) use ($ways, $job, $command): Throwable {
    [$events, $bus] = $ways[$way];
    $events->dispatch(new Events\JobProcessing('redis', $job));
    try {
        $bus->dispatchNow($command);
    } catch (RuntimeException $exception) {
        $events->dispatch(new Events\JobExceptionOccurred('redis', $job, $exception));
        $events->dispatch(new Events\JobReleasedAfterException('redis', $job));
        $events->dispatch(new Events\JobAttempted('redis', $job, $exception));
        $way === 'report' && report($exception);
    }

    return $exception;
};
$command->calls = FRAMES - count($play('none')->getTrace());

// No two messages are alike.
$messages = [
    'a plain message' => 'No query results for model [App\Models\Order] %d',
    'one to be masked' => 'Client error: `POST https://pay.example/v1/charges?api_key=Zq81LmXw%dTt0pR4s` gave 401',
];
$rows = [];
foreach ($messages as $kind => $message) {
    $times = [];
    for ($round = 0; $round < 21; $round++) {
        foreach (array_keys($ways) as $way) {
            $start = hrtime(true);
            for ($attempt = 0; $attempt < 100; $attempt++) {
                $command->message = sprintf($message, mt_rand());
                $play($way);
            }
            $times[$round][$way] = (hrtime(true) - $start) / 1e5;
        }
    }
    foreach (['ours', 'report'] as $way) {
        $rows[$kind][$way] = collect($times)->map(static fn($round) => $round[$way] - $round['none'])->median();
    }
}

return ['frames' => count($play('none')->getTrace()), 'rows' => $rows];
