<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use Illuminate\Support\Facades\Route;
use QueenMonitor\Native\Answers\AlertMessage;
use QueenMonitor\Native\Answers\IncidentLine;
use QueenMonitor\Native\Answers\Link;
use QueenMonitor\Text\Mask;
use QueenMonitor\Text\PlainText;

/** One message. Its title and detail hold users' text, masked but unescaped. */
final readonly class Alert
{
    /**
     * @param string $subject What it is about, such as a queue or a class.
     * @param object $event That of its first incident.
     * @param ?string $url The page that explains it. Null if the dashboard is off.
     * @param list<IncidentLine> $incidents The first hundred.
     */
    public function __construct(
        public Kind $kind,
        public string $subject,
        public string $title,
        public string $detail,
        public object $event,
        public string $severity = 'critical',
        public ?string $url = null,
        public array $incidents = [],
    ) {}

    public static function of(AlertMessage $message): self
    {
        $message = AlertMessage::from((array) json_decode(Mask::json($message, JSON_PRESERVE_ZERO_FRACTION), true));
        $kind = Kind::from($message->kind);

        return new self(
            $kind,
            $message->subject,
            $message->title,
            $message->detail,
            self::event($kind, (array) $message->event),
            $message->severity,
            self::url($message->link),
            $message->incidents,
        );
    }

    public static function url(Link $link): ?string
    {
        $name = "queen-monitor.dashboard.{$link->page}";

        // A domain with a parameter, or an APP_URL that is no URL, must not cost the alert.
        return Route::has($name) ? rescue(static fn(): string => route($name, $link->query), null, false) : null;
    }

    /** The detail and the link, as plain text. */
    public function body(): string
    {
        return PlainText::lines($this->detail) . ($this->url === null ? '' : "\n\n{$this->url}");
    }

    /** @param array<array-key, mixed> $arguments */
    private static function event(Kind $kind, array $arguments): object
    {
        if ($kind === Kind::Recovery || $kind === Kind::Unchecked) {
            $arguments[0] = Kind::from((string) $arguments[0]);
        }

        /** @var object */
        return (new \ReflectionClass($kind->eventClass()))->newInstanceArgs($arguments);
    }
}
