<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard\Pages;

use Illuminate\Http\RedirectResponse;
use Illuminate\Http\Request;
use Illuminate\Http\Response;
use QueenMonitor\Dashboard\PageContext;
use QueenMonitor\Native\Unavailable;
use QueenMonitor\Tags\RecordedJob;

final class Tags
{
    private const FLASH = 'queen-monitor-tags';

    public function show(PageContext $context, Request $request): Response
    {
        $monitored = $context->reports->monitoredTags()?->monitored;
        $tag = $context->address->get('tag') ?? $monitored[0] ?? null;
        $isMonitored = in_array($tag, $monitored ?? [], strict: true);

        $records = $isMonitored ? $context->reports->taggedJobs((string) $tag)?->jobs : null;

        return $context->show('tags', [
            'monitored' => $monitored,
            'tag' => $tag,
            'isMonitored' => $isMonitored,
            'jobs' => $records === null
                ? null
                : array_map(static fn(array $record): RecordedJob => new RecordedJob($record), $records),
            'isTagging' => $context->settings->bool('tags.enabled'),
            'retentionMinutes' => $context->settings->int('tags.retention_minutes'),
            'flash' => $request->session()->get(self::FLASH),
        ]);
    }

    public function add(PageContext $context, Request $request): RedirectResponse
    {
        $tag = self::typedTag($request);
        $problem = self::change($context, 'monitor_tag', $tag);

        $request->session()->flash(
            self::FLASH,
            $problem === null
                ? ['level' => 'ok', 'text' => "Monitoring {$tag}. Every worker follows within 30 seconds."]
                : ['level' => 'error', 'text' => $problem, 'typed' => mb_substr(mb_scrub($tag, 'UTF-8'), 0, 200)],
        );

        return new RedirectResponse($context->address->to('tags', ['tag' => $problem === null ? $tag : null]), 303);
    }

    public function remove(PageContext $context, Request $request): RedirectResponse
    {
        $tag = $context->address->get('tag') ?? self::typedTag($request);
        $problem = self::change($context, 'unmonitor_tag', $tag);

        $request->session()->flash(
            self::FLASH,
            $problem === null
                ? ['level' => 'ok', 'text' => "Stopped monitoring {$tag}."]
                : ['level' => 'error', 'text' => $problem],
        );

        return new RedirectResponse($context->address->to('tags'), 303);
    }

    private static function typedTag(Request $request): string
    {
        return is_string($request->input('tag')) ? trim((string) $request->input('tag')) : '';
    }

    /** Gives the reason if the list could not be changed. */
    private static function change(PageContext $context, string $ask, string $tag): ?string
    {
        if (!mb_check_encoding($tag, 'UTF-8')) {
            return 'A tag must be UTF-8 text.';
        }

        try {
            $context->reports->native->ask($ask, ['tag' => $tag]);

            return null;
        } catch (Unavailable $refusal) {
            return $refusal->getMessage();
        }
    }
}
