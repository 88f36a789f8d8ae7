<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard\Pages;

use Illuminate\Support\Str;
use QueenMonitor\Http\Dashboard\Change;
use QueenMonitor\Http\Dashboard\Form;
use QueenMonitor\Http\Dashboard\IgnoredFilters;
use QueenMonitor\Http\Dashboard\Page;
use QueenMonitor\Http\Dashboard\PageContext;
use QueenMonitor\Http\Dashboard\Search;
use QueenMonitor\Native\Answers\RunningJob;
use QueenMonitor\Sources\History\TagNotes;
use QueenMonitor\Wording\RecordedJob;
use Symfony\Component\HttpFoundation\Response;

final class Tags
{
    #[Page('tags', tab: 'Tags', under: 'jobs', listQuery: ['tag'])]
    public function show(PageContext $context, Form $form): Response
    {
        $list = $context->reports->monitoredTags($context->address->get('tag'));
        $monitored = $list?->monitored;
        $tag = $list->tag ?? $monitored[0] ?? null;
        if ($tag !== null && !in_array($tag, $monitored ?? [], strict: true)) {
            // Keys that differ in case are those of different things.
            $hasKey = static fn(string $own): bool => Str::after($own, ':') === Str::after(Str::trim($tag), ':');
            $tag = (new Search($tag))->among(array_filter($monitored ?? [], $hasKey));
        }
        $tagged = in_array($tag, $monitored ?? [], strict: true) ? $context->reports->taggedJobs((string) $tag) : null;
        $running = array_values(array_filter(
            array_column($tagged === null ? [] : $context->reports->workers()->workers ?? [], 'job'),
            static fn(?RunningJob $job): bool => $job !== null && in_array($tag, $job->tags, strict: true),
        ));
        $notes = $tag === null ? [] : TagNotes::of($context->reports->native, $tag);
        $ignored = new IgnoredFilters($context->address, ['tag']);

        return $context->show(
            'tags',
            [
                'monitored' => $monitored,
                'tag' => $tag,
                'tagged' => $tagged,
                'notes' => $notes,
                'ignored' => $ignored,
                'running' => $running,
                'jobs' => array_map(
                    static fn(array $record): RecordedJob => new RecordedJob($record),
                    $tagged->jobs ?? [],
                ),
                'isTagging' => $context->settings->bool('tags.enabled'),
                'retentionSeconds' => $context->settings->seconds('tags.retention_minutes'),
                'flash' => $form->lastResult(),
            ],
            [
                'monitored' => $monitored,
                'tag' => $tag,
                'jobs' => null,
                'notes' => $notes,
                'warnings' => $ignored->warnings(),
                'running' => $running,
                ...($tagged?->jsonSerialize() ?? []),
            ],
        );
    }

    #[Change('tags', 'tags.add', needsManageGate: false)]
    public function add(PageContext $context, Form $form): Response
    {
        return $form->submit(
            static function () use ($context, $form): array {
                $tag = $context->reports->native->monitorTag($form->text('tag'))->tag;

                return [
                    "Monitoring {$tag}. Every worker follows within 30 seconds.",
                    $context->address->to('tags', ['tag' => $tag]),
                ];
            },
            self::shown($context),
            ['tag'],
        );
    }

    #[Change('tags/remove', needsManageGate: false)]
    public function remove(PageContext $context, Form $form): Response
    {
        return $form->submit(static function () use ($context, $form): array {
            $typed = $context->address->get('tag') ?? $form->text('tag');
            $tag = $context->reports->native->unmonitorTag($typed)->tag;

            return ["Stopped monitoring {$tag}.", self::shown($context)];
        }, self::shown($context));
    }

    /** The page that the form was on, so that no other tag's jobs take its place. */
    private static function shown(PageContext $context): string
    {
        return $context->address->to('tags', ['tag' => $context->address->get('shown')]);
    }
}
