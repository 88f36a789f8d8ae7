<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use Illuminate\Contracts\View\Factory;
use Illuminate\Http\Response;
use QueenMonitor\Settings\Settings;

/** What every page starts from, and the frame that it is shown in. Made anew for each request. */
final class PageContext
{
    public function __construct(
        public readonly Address $address,
        public readonly PageReports $reports,
        public readonly Settings $settings,
        private readonly Factory $views,
    ) {}

    /** @param array<string, mixed> $data */
    public function show(string $page, array $data): Response
    {
        $frame = [
            'address' => $this->address,
            'freshness' => Freshness::of($this->reports),
            'fleet' => $this->reports->fleet(),
            'outage' => $this->reports->outage(),
            'warnings' => $this->reports->native->warnings(),
            'readAt' => $this->reports->oldestReadAt(),
            'isCounting' => $this->settings->bool('counting'),
        ];

        // Also 200 in an outage: a proxy would put its own error page in place of the one that names the cause.
        return new Response($this->views->make("queen-monitor::dashboard.{$page}", $data + $frame)->render(), headers: [
            'Cache-Control' => 'no-store',
        ]);
    }
}
