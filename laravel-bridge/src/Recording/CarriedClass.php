<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use Illuminate\Broadcasting\BroadcastEvent;
use Illuminate\Events\CallQueuedListener;
use Illuminate\Mail\SendQueuedMailable;
use Illuminate\Notifications\Events\BroadcastNotificationCreated;
use Illuminate\Notifications\SendQueuedNotifications;
use ReflectionClass;
use Throwable;

/** The class that a job only carries, where the extension could not tell it from the payload alone. */
final class CarriedClass
{
    /**
     * A name with a namespace, since "Mail" or "Error" is more likely a word than the class that happens to exist.
     * Asking for anything under `Facades\` would make Laravel write a real-time facade.
     */
    private const CLASS_NAME = '/^(?!\\\\?(?:Facades|Illuminate)\\\\)\\\\?\w+(?:\\\\\w+)+$/Du';

    public static function of(object $job, mixed $displayName): ?string
    {
        $class = match (true) {
            $job instanceof BroadcastEvent && $job->event instanceof BroadcastNotificationCreated
                => get_debug_type($job->event->notification),
            // The extension knows Laravel's own wrappers by name, but not an application's subclasses of them.
            $displayName === $job::class, str_starts_with($job::class, 'Illuminate\\') => null,
            $job instanceof CallQueuedListener => $job->class,
            $job instanceof SendQueuedMailable => $job->mailable::class,
            $job instanceof SendQueuedNotifications => $job->notification::class,
            $job instanceof BroadcastEvent => get_debug_type($job->event),
            default => self::named($displayName),
        };

        return $class !== null && mb_check_encoding($class, 'UTF-8') ? $class : null;
    }

    /** Packages that queue every action through one job give the action's class as its display name. */
    private static function named(mixed $name): ?string
    {
        try {
            return is_string($name) && preg_match(self::CLASS_NAME, $name) === 1 && class_exists($name)
                ? (new ReflectionClass($name))->getName()
                : null;
        } catch (Throwable) {
            return null;
        }
    }
}
