<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\Command;
use QueenMonitor\Alerts\Delivery\Courier;
use QueenMonitor\Alerts\Delivery\RouteProcess;
use QueenMonitor\Alerts\SharedState;
use QueenMonitor\Native\Answers\AlertMessage;
use Symfony\Component\Console\Attribute\AsCommand;

/** The other end of a `RouteProcess`. */
#[AsCommand(name: 'queen:deliver', hidden: true)]
final class DeliverCommand extends Command
{
    protected $signature = 'queen:deliver';

    protected $description = 'Send the messages of one route, for queen:check';

    protected $hidden = true;

    public function handle(Courier $courier, SharedState $state): int
    {
        /** @var array{messages?: list<array<string, mixed>>, store_error?: ?string} $order */
        $order = stream_isatty(STDIN) ? [] : (array) json_decode((string) stream_get_contents(STDIN), true);
        if (!array_key_exists('messages', $order)) {
            $this->error('This command is run by queen:check. For a trial: php artisan queen:check --test');

            return self::FAILURE;
        }
        $state->storeError = $order['store_error'] ?? null;
        $messages = array_map(AlertMessage::from(...), $order['messages']);

        $this->report([]);
        foreach ($courier->send($messages) as $outcome) {
            $this->report([$outcome->error, $outcome->retryAfterSeconds]);
            // At once, since the check may be held up by a listener, or killed.
            $courier->record([$outcome], $state);
        }

        return self::SUCCESS;
    }

    /** @param list<string|int|null> $report */
    private function report(array $report): void
    {
        $json = json_encode($report, JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR);
        // Past the console's output, which inherits the check's --quiet.
        fwrite(STDOUT, "\n" . RouteProcess::MARK . "{$json}\n");
    }
}
