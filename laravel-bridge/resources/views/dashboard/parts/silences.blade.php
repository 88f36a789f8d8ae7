@use('QueenMonitor\Wording\LocalTime')
@use('QueenMonitor\Wording\Figures')
<section class="card" id="silences">
    <header><h2>{{ Figures::some(count($listing->silences), 'silence') }} <small>A silence holds back messages. The verdict stays as it is.</small></h2></header>
    @if ($listing->silences !== [])
        @component('queen-monitor::dashboard.parts.table')
            @slot('head') <th>Reason</th><th>Kind</th><th>Queue</th><th>Class</th><th class="number">Ends in</th>@if ($mayManage)<th><span class="unseen">Action</span></th>@endif @endslot
            @foreach ($listing->silences as $silence)
                <tr id="silence-{{ $silence->id }}">
                    <th scope="row">{{ $silence->reason }} <small>@if ($silence->by !== null) by {{ $silence->by }}, @endif @include('queen-monitor::dashboard.parts.time', ['at' => $silence->since])</small></th>
                    <td data-label="Kind">{{ $silence->kind === null ? 'any' : strtr($silence->kind, '_', ' ') }}</td>
                    <td data-label="Queue" class="double">{{ $silence->queue ?? 'any' }}</td>
                    <td data-label="Class" class="wide">{{ $silence->class ?? 'any' }}</td>
                    <td data-label="Ends in" class="number" title="{{ LocalTime::of($silence->until)->format('D j M Y, H:i:s T') }}">{{ Figures::seconds(max(0, $silence->until - $readAt)) }}</td>
                    @if ($mayManage)
                        <td class="number double">@include('queen-monitor::dashboard.parts.action', ['change' => 'unsilence', 'id' => $silence->id, 'label' => 'End now'])</td>
                    @endif
                </tr>
            @endforeach
        @endcomponent
    @endif
    @if ($mayManage)
        @php($typed = fn (string $field) => $flash['typed'][$field] ?? $address->get($field))
        <form class="fields" id="new-silence" method="post" action="{{ $address->to('alerts/silence') }}" autocomplete="off" data-keep>
            @include('queen-monitor::dashboard.parts.form-tokens')
            <label>Kind
                <select name="kind">
                    <option value="">any</option>
                    @foreach ($listing->kinds as $kind)
                        <option value="{{ $kind }}" @selected($kind === $typed('kind'))>{{ strtr($kind, '_', ' ') }}</option>
                    @endforeach
                </select>
            </label>
            <label>Queue <input name="queue" value="{{ $typed('queue') }}" placeholder="any, or such as tenant-*" autocapitalize="off" spellcheck="false"></label>
            <label>Class <input name="class" value="{{ $typed('class') }}" placeholder="any, or such as SendReceipt" autocapitalize="off" spellcheck="false"></label>
            <label>For
                <select name="for">
                    @foreach (['15 minutes', '1 hour', '4 hours', '12 hours', '1 day', '3 days', '7 days'] as $time)
                        <option @selected($time === ($typed('for') ?? '1 hour'))>{{ $time }}</option>
                    @endforeach
                </select>
            </label>
            <label class="long">Reason <input name="reason" value="{{ $typed('reason') }}" required maxlength="200" placeholder="For whoever finds this silence later"></label>
            <button class="primary">Silence</button>
        </form>
    @else
        <p class="caveat" id="read-only">Acknowledging and silencing here need the Gate <code>manageQueenDashboard</code>. In a terminal, use <code>php artisan queen:alerts</code> and <code>php artisan queen:silence</code>.</p>
    @endif
</section>
