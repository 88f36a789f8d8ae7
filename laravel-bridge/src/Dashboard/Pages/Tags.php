<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Request;
use Illuminate\Http\Response;
use QueenMonitor\Dashboard\Screen;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Tags\RecordedJob;

final class Tags
{
    private const FLASH = 'queen-monitor-tags';

    public function show(Screen $screen, Request $request): Response
    {
        $monitored = $screen->readings->monitoredTags()?->monitored;
        $tag = $screen->address->get('tag') ?? $monitored[0] ?? null;
        $isMonitored = in_array($tag, $monitored ?? [], strict: true);

        $records = $isMonitored ? $screen->readings->taggedJobs((string) $tag)?->jobs : null;

        return $screen->show('tags', [
            'monitored' => $monitored,
            'tag' => $tag,
            'isMonitored' => $isMonitored,
            'jobs' => $records === null
                ? null
                : array_map(static fn(array $record): RecordedJob => new RecordedJob($record), $records),
            'isTagging' => $screen->settings->bool('tags.enabled'),
            'retentionMinutes' => $screen->settings->int('tags.retention_minutes'),
            'flash' => $request->session()->get(self::FLASH),
        ]);
    }

    public function add(Screen $screen, Request $request): RedirectResponse
    {
        $tag = self::typedTag($request);
        $problem = self::change($screen, 'monitor_tag', $tag);

        $request->session()->flash(
            self::FLASH,
            $problem === null
                ? ['level' => 'ok', 'text' => "Monitoring {$tag}. Every worker follows within 30 seconds."]
                : ['level' => 'error', 'text' => $problem, 'typed' => mb_substr(mb_scrub($tag, 'UTF-8'), 0, 200)],
        );

        return new RedirectResponse($screen->address->to('tags', ['tag' => $problem === null ? $tag : null]), 303);
    }

    public function remove(Screen $screen, Request $request): RedirectResponse
    {
        $tag = $screen->address->get('tag') ?? self::typedTag($request);
        $problem = self::change($screen, 'unmonitor_tag', $tag);

        $request->session()->flash(
            self::FLASH,
            $problem === null
                ? ['level' => 'ok', 'text' => "Stopped monitoring {$tag}."]
                : ['level' => 'error', 'text' => $problem],
        );

        return new RedirectResponse($screen->address->to('tags'), 303);
    }

    private static function typedTag(Request $request): string
    {
        return is_string($request->input('tag')) ? trim((string) $request->input('tag')) : '';
    }

    /** Gives the reason if the list could not be changed. */
    private static function change(Screen $screen, string $ask, string $tag): ?string
    {
        if (!mb_check_encoding($tag, 'UTF-8')) {
            return 'A tag must be UTF-8 text.';
        }

        try {
            $screen->readings->reports->ask($ask, ['tag' => $tag]);

            return null;
        } catch (Unavailable $refusal) {
            return $refusal->getMessage();
        }
    }
}
