tw_room(batch PACKAGES libcjson libcrypto)
tw_embed(tw_batch tw_report_parts report.css report.js)
