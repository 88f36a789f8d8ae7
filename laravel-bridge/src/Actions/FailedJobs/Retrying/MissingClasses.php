<?php

declare(strict_types=1);

namespace QueenMonitor\Actions\FailedJobs\Retrying;

use Illuminate\Broadcasting\BroadcastEvent;
use Illuminate\Broadcasting\UniqueBroadcastEvent;
use Illuminate\Contracts\Container\Container;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Mail\SendQueuedMailable;
use Illuminate\Notifications\SendQueuedNotifications;

/** Finds the classes that a payload names and that a release has since removed. */
final readonly class MissingClasses
{
    /** The display name of each is the class that it carries. */
    private const WRAPPERS = [
        CallQueuedListener::class,
        SendQueuedMailable::class,
        SendQueuedNotifications::class,
        BroadcastEvent::class,
        UniqueBroadcastEvent::class,
    ];

    public function __construct(
        private Container $container,
    ) {}

    /** @throws NotRetryable */
    public function check(JobPayload $payload): void
    {
        $command = $payload->commandName();
        $carried = in_array($command, self::WRAPPERS, true) ? $payload->text('displayName') : null;
        foreach ([$command ?? explode('@', $payload->handler)[0], $payload->text('queenClass') ?? $carried] as $class) {
            if ($class !== null && !$this->exists($class)) {
                throw NotRetryable::classGone($class);
            }
        }
    }

    /** A listener or a handler may be a name in the container. */
    private function exists(string $class): bool
    {
        // Loading throws if Composer's class map still names the file, or the class's parent is gone.
        return rescue(fn(): bool => class_exists($class) || $this->container->bound($class), false, report: false);
    }
}
