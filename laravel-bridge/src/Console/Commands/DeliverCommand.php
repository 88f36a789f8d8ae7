<?php

declare(strict_types=1);

namespace QueenMonitor\Console\Commands;

use Illuminate\Console\Command;
use QueenMonitor\Alerts\Delivery\Courier;
use QueenMonitor\Alerts\SharedState;
use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Native\Extension;
use SplFileObject;
use Symfony\Component\Console\Attribute\AsCommand;

/** Sends one route's messages, in the process that `RouteProcess` starts. */
#[AsCommand(name: 'queen:deliver', hidden: true)]
final class DeliverCommand extends Command
{
    protected $signature = 'queen:deliver {file?}';

    protected $description = 'Send the messages of one route, for queen:check';

    protected $hidden = true;

    public function handle(Courier $courier, SharedState $state): int
    {
        $path = $this->argument('file');
        $file = is_string($path) && is_file($path) ? new SplFileObject($path, 'r+') : null;
        /** @var array{messages?: list<array<string, mixed>>, store_error?: ?string} $order */
        $order = (array) json_decode((string) $file?->fgets(), true);
        if ($file === null || !array_key_exists('messages', $order)) {
            $this->error('This command is run by queen:check. For a trial: php artisan queen:check --test');

            return self::FAILURE;
        }
        // queen:check has the file open, and may not live to delete it.
        unlink($file->getPathname());
        $state->storeError = $order['store_error'] ?? null;
        $messages = array_map(AlertMessage::from(...), $order['messages']);

        $file->fwrite("started\n");
        foreach ($courier->send($messages) as $outcome) {
            $file->fwrite(Extension::json(['error' => $outcome->error, 'retry_after' => $outcome->retryAfterSeconds])
                . "\n");
            // At once, since the check may be held up by a listener, or killed.
            $courier->record([$outcome], $state);
        }

        return self::SUCCESS;
    }
}
